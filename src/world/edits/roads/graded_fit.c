/*
 * Dynamic programming over the least cost of all points so far, as a function of the last height.
 * That function is convex, and its derivative is straight between knots. Allowing a rise moves the
 * knots on each side of the minimum outwards, so each side is a stack with one common shift.
 */
#include "world/edits/roads/graded_fit.h"

#include "base/maths.h"

typedef struct fit_knot {
    double place; /* less its stack's shift */
    double bend;  /* what the derivative's slope gains on passing it outwards */
} fit_knot;

/* The two stacks grow towards each other in one array. */
typedef struct fit_stack {
    fit_knot *top;
    int64_t outwards; /* -1 for the knots below the minimum, and 1 for those above */
    uint32_t count;
    double shift;
} fit_stack;

static void push_knot(fit_stack *stack, double place, double bend)
{
    stack->top -= stack->count++ > 0 ? stack->outwards : 0;
    *stack->top = (fit_knot){place - stack->shift, bend};
}

static void pop_knot(fit_stack *stack)
{
    stack->top += --stack->count > 0 ? stack->outwards : 0;
}

/* Walks from `at`, where the derivative is `value`, to where it is 0. */
static double find_minimum(fit_stack sides[2], double at, double value, double *slope)
{
    fit_stack *ahead = &sides[value < 0], *behind = &sides[value >= 0];
    while (ahead->count > 0) {
        const fit_knot knot = *ahead->top;
        const double place = knot.place + ahead->shift, there = value + *slope * (place - at);
        if (there * (double)ahead->outwards >= 0)
            break;
        pop_knot(ahead);
        push_knot(behind, place, -knot.bend);
        at = place;
        value = there;
        *slope += knot.bend;
    }
    return at - value / *slope;
}

bool fwi_graded_fit(const fw_allocator *allocator, fwi_fit_point *points, uint32_t count)
{
    fit_knot *knots = fwi_alloc(allocator, 2 * (size_t)count * sizeof *knots);
    if (!knots)
        return false;
    fit_stack sides[2] = {{knots, -1, 0, 0}, {&knots[2 * (size_t)count - 1], 1, 0, 0}};
    double slope = points[0].weight;
    points[0].height = points[0].target;
    for (fwi_fit_point *p = points + 1; p < points + count; p++) {
        const double best = p[-1].height;
        for (int k = 0; k < 2; k++) {
            push_knot(&sides[k], best, slope);
            sides[k].shift += p->most_rise * (double)sides[k].outwards;
        }
        slope = p->weight;
        p->height = find_minimum(sides, best, p->weight * (best - p->target), &slope);
    }
    fwi_free(*allocator, knots);
    for (fwi_fit_point *p = points + count - 1; p > points; p--)
        p[-1].height = fwi_clamp(p[-1].height, p->height - p->most_rise, p->height + p->most_rise);
    return true;
}
