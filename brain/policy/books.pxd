cimport cython

cdef double _FORGET, _MEMORY

@cython.final
cdef class Stretch:
    cdef public int side, rival
    cdef public bint eventful
    cdef public double shortest, age, share, booked, reward, time, decisions, strayed, changes, last_reward, last_time

    @cython.locals(unlike=double)
    cdef int add(self, double reward, double time) except -1
    cdef bint is_over(self) except -1

@cython.final
cdef class Books:
    cdef public double stretches, count, reward, time, reward_squared, product, time_squared
    cdef public double decisions, strayed, changes, late, credit, lost_at

    @cython.locals(reward=double, kept=double)
    cdef int add(self, Stretch stretch, double time) except -1
    cpdef double rate(self) except? -1e300
    @cython.locals(rate=double)
    cdef double scatter(self) except -1
    @cython.locals(variance=double)
    cpdef double error_against(self, Books other) except -1
