// The items of a scan job: the literals that its tuples are made of, factor after factor and column
// after column. Item 0 is the anchor.

template <class Worker>
class ScanItems {
 protected:
  TWAY_KERNEL ScanItems(const Worker& worker, const ScanSpace& space)
      : partners_(space.ints + worker.index() * space.ints_each() + kMaxLanes),
        literal_(partners_ + space.items),
        after_(literal_ + space.items),
        size_(after_ + space.items),
        low_(size_ + space.items + worker.thread() * 5 * space.width),
        high_(low_ + space.width) {}

  /// All threads of the worker call this together. False if the job has no tuple.
  TWAY_KERNEL bool list(const Worker& worker, const Scan& scan, const ScanJob& job,
                        bool finds_clean) {
    const TermSpan term = scan.goal.terms[job.term];
    worker.sync();
    if (worker.thread() == 0) {
      literal_[0] = job.anchor;
      after_[0] = size_[0] = 1;
    }
    items_ = 1;
    int depth = 1;
    for (int index = term.begin; index < term.end; ++index) {
      const FactorSpan factor = scan.goal.factors[index];
      const int picks = factor.picks - (index == job.factor ? 1 : 0);
      if (picks == 0) continue;
      const int low = items_;
      items_ = job.row == nullptr ? add_values(worker, scan.goal, job, factor)
                                  : add_cells(worker, scan.goal, job, factor);
      worker.sync();
      // Each pick leaves a column for every later pick of its factor.
      for (int pick = picks - 1, high = items_; pick >= 0; --pick, high = partners_[high - 1]) {
        if (high <= low) return false;
        low_[depth + pick] = low;
        high_[depth + pick] = high;
      }
      depth += picks;
    }
    worker.sync();
    for (int item = worker.thread() - kMaxLanes; depth > 2 && item < items_;
         item += Worker::kThreads) {
      partners_[item] = item < low_[depth - 1] ? 0 : least(partners_[item], high_[depth - 2]);
    }
    worker.sync();
    first_clean_ = items_;
    while (finds_clean && !term.overlaps && first_clean_ > 0 &&
           !scan.masks.mentions(literal_[first_clean_ - 1])) {
      --first_clean_;
    }
    return true;
  }

  // For each item, shared by the worker's threads.
  int* partners_;  ///< if it is the last pick, how many items may be the one before
  Literal* literal_;
  int* after_;  ///< the first item of the next column
  int* size_;   ///< of its column, which says how sparse its plane is
  // For each depth, this thread's own: the items that may be picked there.
  int *low_, *high_;
  int items_ = 0;
  int first_clean_ = 0;  ///< picks from here on cannot make a tuple forbidden, or a repeat

 private:
  TWAY_HOT void set(int item, Literal literal, int begin, int end, int size) const {
    literal_[item] = literal;
    partners_[item] = begin;
    after_[item] = end;
    size_[item] = least(size, 64);
  }

  [[nodiscard]] TWAY_KERNEL int add_values(const Worker& worker, const Goal goal,
                                           const ScanJob& job, FactorSpan factor) const {
    const int anchor_column = goal.columns.of[job.anchor];
    int items = items_;
    for (int base = factor.begin; base < factor.end && goal.members[base].column < anchor_column;
         base += Worker::kThreads) {
      const int member = base + worker.thread();
      const int column = member < factor.end ? goal.members[member].column : anchor_column;
      const int size = column < anchor_column ? goal.columns.size(column) : 0;
      const Literal first = goal.columns.first[column];
      int count = 0;
      for (Literal value = first; value < first + size; ++value)
        count += goal.wants(member, value) ? 1 : 0;
      int total = 0;
      const int begin = items + worker.sum_before(count, total);
      for (Literal value = first, item = begin; value < first + size; ++value) {
        if (goal.wants(member, value)) set(item++, value, begin, begin + count, size);
      }
      items += total;
    }
    return items;
  }

  [[nodiscard]] TWAY_KERNEL int add_cells(const Worker& worker, const Goal goal, const ScanJob job,
                                          FactorSpan factor) const {
    const int anchor_column = goal.columns.of[job.anchor];
    int items = items_;
    for (int base = factor.begin; base < factor.end; base += Worker::kThreads) {
      const int member = base + worker.thread();
      const int column = member < factor.end ? goal.members[member].column : anchor_column;
      const Literal cell = job.row[column];
      const bool counts =
          (column > anchor_column || (column < anchor_column && cell == job.other[column])) &&
          cell != kFree && goal.wants(member, cell);
      int total = 0;
      const int item = items + worker.sum_before(counts ? 1 : 0, total);
      if (counts) set(item, cell, item, item + 1, goal.columns.size(column));
      items += total;
    }
    return items;
  }
};
