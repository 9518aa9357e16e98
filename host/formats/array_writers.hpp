// One function for each form of array. Values stay text in all of them.
#pragma once

#include <iosfwd>

#include "tway/model.hpp"

namespace tway::formats {

void write_csv(std::ostream& out, const Model& model, const Array& rows);
void write_tsv(std::ostream& out, const Model& model, const Array& rows);
void write_excel_csv(std::ostream& out, const Model& model, const Array& rows);
void write_json_array(std::ostream& out, const Model& model, const Array& rows);
void write_json_lines(std::ostream& out, const Model& model, const Array& rows);
void write_markdown(std::ostream& out, const Model& model, const Array& rows);
void write_acts_array(std::ostream& out, const Model& model, const Array& rows);
void write_casa_array(std::ostream& out, const Model& model, const Array& rows);
void write_pict_array(std::ostream& out, const Model& model, const Array& rows);
void write_pict_json_array(std::ostream& out, const Model& model, const Array& rows);

}  // namespace tway::formats
