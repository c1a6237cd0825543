#include "schema/values.h"

#include "base/error.h"

#include <inttypes.h>
#include <stdio.h>

static weft_status refuse_number(const schema_field *f, schema_value value) {
    cpFloat x = schema_number(f, value.x), y = schema_number(f, value.y);
    char shown[64];
    if (f->type == SCHEMA_VECTOR)
        (void)snprintf(shown, sizeof shown, "(%g, %g)", x, y);
    else
        (void)snprintf(shown, sizeof shown, "%g", x);
    if (f->least == 0 && (x < 0 || y < 0 || f->most > DBL_MAX))
        return error_set(WEFT_ERR_ARGUMENT, "%s is %s; it must be 0 or more", f->name, shown);
    if (f->least != 0 && f->least != -f->most)
        return error_set(WEFT_ERR_ARGUMENT, "%s is %s; it must be from %g to %g", f->name, shown, f->least,
                         f->most);
    if (f->most >= DBL_MAX)
        return error_set(WEFT_ERR_ARGUMENT, "%s is %s; it must be %s", f->name, shown,
                         f->most > DBL_MAX ? "a number" : "finite");
    return error_set(WEFT_ERR_ARGUMENT, "%s is %s; it must be finite, and at most %g in size", f->name, shown,
                     f->most);
}

weft_status schema_refuse(const schema_field *f, schema_value value) {
    if (schema_is_number(f))
        return refuse_number(f, value);
    if (f->enum_name)
        return error_set(WEFT_ERR_ARGUMENT, "%s is %d, which is no %s", f->name, (int)value.x, f->enum_name);
    bool negative = f->type == SCHEMA_SIGNED && (int64_t)value.x < 0;
    return error_set(WEFT_ERR_ARGUMENT, "%s is %s%" PRIu64 "; it must be from %" PRId64 " to %" PRId64,
                     f->name, negative ? "-" : "", negative ? -value.x : value.x, f->least_integer,
                     f->most_integer);
}
