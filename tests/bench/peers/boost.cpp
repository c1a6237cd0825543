#include "fibers.h"

#include <boost/context/fiber.hpp>
#include <numeric>
#include <vector>

namespace {

namespace context = boost::context;

/* Small and unguarded, which is fastest. The odd cache line keeps the stacks' tops in different cache sets.
 */
constexpr size_t stack_size = 16384 + 64;

struct fiber_set {
    std::vector<uint64_t> counts;
    std::vector<context::fiber> fibers;
};

[[gnu::noinline]] void count_and_wait(uint64_t &count, context::fiber &scheduler) {
    count++;
    scheduler = std::move(scheduler).resume();
}

void *open_fibers(size_t count) {
    auto *set = new fiber_set{std::vector<uint64_t>(count), {}};
    for (uint64_t &own : set->counts) {
        set->fibers.emplace_back(std::allocator_arg, context::fixedsize_stack(stack_size),
                                 [&own](context::fiber &&scheduler) -> context::fiber {
                                     for (;;)
                                         count_and_wait(own, scheduler);
                                 });
    }
    return set;
}

void resume_all(void *fibers) {
    for (context::fiber &fiber : static_cast<fiber_set *>(fibers)->fibers)
        fiber = std::move(fiber).resume();
}

uint64_t close_fibers(void *fibers) {
    const std::unique_ptr<fiber_set> set(static_cast<fiber_set *>(fibers));
    return std::accumulate(set->counts.begin(), set->counts.end(), uint64_t{0});
}

} // namespace

const fiber_engine boost_fibers = {"Boost.Context", open_fibers, resume_all, close_fibers};
