cpdef whole(value, what, lowest=*)
