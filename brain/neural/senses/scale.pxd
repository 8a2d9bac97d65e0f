cimport cython

cdef object _ARCSINH, _FLOAT

@cython.final
cdef class Scale:
    cdef public object numeric, centre, factor, varied, usual
    cdef public bint clipped

    cpdef apply(self, rows)
