cimport cython
from libc.stdint cimport int64_t

from ..support.random_stream cimport RandomStream
from .experience cimport Step

ctypedef double[::1] Numbers

cdef double _MOST_AWAITED

@cython.final
cdef class Memory:
    cdef public int64_t capacity, offset, oldest, added, archived, changed_at, doubted_at
    cdef RandomStream stream
    cdef public list steps, archive
    cdef public double delay, disappointment

    cpdef Step get(self, int64_t number)
    @cython.locals(earlier=Step)
    cpdef int64_t add(self, Step step, int64_t before) except -1
    @cython.locals(place=int64_t)
    cdef int retire(self) except -1
    cpdef int64_t paid_up(self) except -1
    @cython.locals(end=int64_t, held=int64_t, life=int64_t, since=int64_t, favoured=Py_ssize_t, steps=list,
                   numbers=list, at=Py_ssize_t, age=int64_t, number=int64_t, step=Step)
    cpdef tuple sample(self, Py_ssize_t count)
    cpdef watch(self, double surprise)
    @cython.locals(reached=list, end=int64_t, total_of=Numbers, discount_of=Numbers, at=Py_ssize_t, step=Step,
                   following=Step, number=int64_t, total=double, discount=double, taken=int, own=double)
    cpdef tuple follow(self, list steps, list numbers, int length, double gamma, double offset, double cap)
    @cython.locals(return_of=Numbers, at=Py_ssize_t, step=Step, following=Step, discount=double, future=double)
    cpdef lambda_returns(self, int64_t first, int64_t end, double mix, double gamma, double offset, double cap)

cpdef double discount_after(Step step, double gamma) except -1
