cimport cython

cdef double _TINY
cdef Py_ssize_t _RUN
cdef object _MAXIMUM

@cython.locals(rows=Py_ssize_t, inner=Py_ssize_t, step=Py_ssize_t, start=Py_ssize_t)
cpdef product(left, right, out=*)

@cython.final
cdef class Parameter:
    cdef public object shape, size, spread, value, gradient

cdef class Module:
    cpdef forward(self, inputs)
    cpdef backward(self, gradient, bint learning)

cdef class Linear(Module):
    cdef readonly Parameter weights, biases
    cdef readonly Py_ssize_t skipped
    cdef readonly object inputs

    cpdef forward(self, inputs)
    cpdef backward(self, gradient, bint learning)

cdef class RMSNorm(Module):
    cdef object outputs, root, scalar
    cdef Py_ssize_t size

    cpdef forward(self, inputs)
    cpdef backward(self, gradient, bint learning)

cdef class ReLU(Module):
    cdef object outputs, zeros

    cpdef forward(self, inputs)
    cpdef backward(self, gradient, bint learning)

cdef class Sequential(Module):
    cdef readonly list modules, linears

    @cython.locals(module=Module)
    cpdef forward(self, inputs)
    @cython.locals(module=Module)
    cpdef backward(self, gradient, bint learning)
