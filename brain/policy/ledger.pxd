cimport cython

from .books cimport Books, Stretch

cdef int _SCRIPT, _FREE
cdef double _LONGEST, _SHORTEST, _REACH, _SCRIPT_FIRST, _MOST_TRIAL, _PRETRAINING, _SURE, _DOUBT, _GAP_KEPT, _FREE_BUDGET, _BUDGET

@cython.final
cdef class Ledger:
    cdef readonly Books script, wary, free
    cdef readonly list sides
    cdef public int leader, presumed
    cdef public bint turn, can_end, pretraining
    cdef public double gap, worst, length, episodes, left
    cdef public list journal

    @cython.locals(stretch=Stretch, rival=Books, leader=Books, usual=double)
    cpdef Stretch deal(self, double age, double epsilon, double gamma, double roll)
    cdef double shortest(self, double gamma) except -1
    @cython.locals(leader=Books, behind=double, error=double, cost=double, affordable=double, chance=double,
                   slow_start=double)
    cpdef double share(self, Books rival, double budget) except -1
    @cython.locals(books=Books, rival=Books, age=double, time=double, count=double, shortfall=double)
    cpdef book(self, Stretch stretch, bint last, bint ended)
    @cython.locals(books=Books, lost=double)
    cdef int charge_early_ends(self, double length) except -1
    @cython.locals(books=Books)
    cdef int charge(self, double lost) except -1
    cdef double time_taken(self, double start, double stop, bint ended) except? -1
    @cython.locals(leader=Books, books=Books, lead=double, error=double, sure=double, needed=double)
    cdef judge(self, Stretch stretch, double time)
    cpdef int stand_in(self) except -1
