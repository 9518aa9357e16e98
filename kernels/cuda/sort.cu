// Filters and sorts a list with Thrust, so that only what is left of it crosses to the host.
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/sort.h>
#include <thrust/system_error.h>
#include <thrust/tabulate.h>

#include "kernels/cuda/launch.hpp"
#include "kernels/executor.hpp"

namespace tway::kernels::cuda {
namespace {

struct List {
  const Literal* tuples;
  int width;
  __host__ __device__ const Literal* operator[](std::size_t place) const {
    return tuples + place * width;
  }
};

struct IsListed {
  List list;
  __host__ __device__ bool operator()(std::size_t place) const { return list[place][0] != kFree; }
};

struct Before {
  List list;
  __host__ __device__ bool operator()(std::size_t a, std::size_t b) const {
    return tuple_before(list[a], list[b], list.width);
  }
};

struct LiteralAt {
  List list;
  const std::size_t* order;
  __host__ __device__ Literal operator()(std::size_t index) const {
    return list[order[index / list.width]][index % list.width];
  }
};

}  // namespace

std::vector<Literal> sorted(const Literal* tuples, std::size_t count, int width) {
  try {
    const List list{tuples, width};
    const thrust::counting_iterator<std::size_t> first(0);
    thrust::device_vector<std::size_t> order(count);
    const auto end = thrust::copy_if(first, first + count, order.begin(), IsListed{list});
    thrust::sort(order.begin(), end, Before{list});
    thrust::device_vector<Literal> packed((end - order.begin()) * width);
    thrust::tabulate(packed.begin(), packed.end(),
                     LiteralAt{list, thrust::raw_pointer_cast(order.data())});
    std::vector<Literal> on_host(packed.size());
    thrust::copy(packed.begin(), packed.end(), on_host.begin());
    return on_host;
  } catch (const thrust::system_error& error) {
    throw DeviceError(std::string("the GPU failed while sorting: ") + error.what());
  }
}

}  // namespace tway::kernels::cuda
