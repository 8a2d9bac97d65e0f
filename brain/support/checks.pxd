cimport cython

cdef double _LARGEST

@cython.locals(result=double)
cpdef double number(value, name) except? -1e300
@cython.locals(result=double)
cpdef double finite(value, name) except? -1e300
@cython.locals(result=double)
cpdef double fraction(value, name) except -1
