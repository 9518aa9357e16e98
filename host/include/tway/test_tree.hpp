// Test trees: each test starts from the state that its parent left. See docs/test-trees.md.
#pragma once

#include "tway/test_tree/checks.hpp"
#include "tway/test_tree/report.hpp"
#include "tway/test_tree/rows.hpp"
#include "tway/test_tree/run.hpp"
#include "tway/test_tree/runners.hpp"
#include "tway/test_tree/suite.hpp"
#include "tway/test_tree/task.hpp"
#include "tway/test_tree/tree.hpp"
