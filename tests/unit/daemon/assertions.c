/* The product asserts on programmer mistakes, so tests of a build without assertions prove less. */
#include <assert.h>

#include "unit.h"

static void assertions_are_compiled_in(void **state)
{
	int evaluated = 0;

	assert(++evaluated); /* NOLINT(bugprone-assert-side-effect): the effect is what is tested */
	assert_int_equal(evaluated, 1);
}

int main(void)
{
	const struct CMUnitTest tests[] = {cmocka_unit_test(assertions_are_compiled_in)};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
