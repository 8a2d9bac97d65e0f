cimport cython
from libc.stdint cimport int64_t

from ..policy.chooser cimport Chooser
from ..policy.rates cimport Rate
from ..spaces.actions cimport Actions
from ..support.checks cimport finite, fraction
from .late_rewards cimport LateReward, weight_of
from .planning cimport Model
from .store cimport Store
from .traces cimport Traces

cdef double _MODEL_ALPHA

@cython.locals(td_error=double)
cdef double update(Store table, Py_ssize_t cell, double reward, double discount, double future_value,
                   double alpha) except? -1e300
@cython.locals(actions=Actions, column=Py_ssize_t, cell=Py_ssize_t, amount=double, step=double, future_value=double,
               late=LateReward)
cpdef double teach(Store table, state, action, reward, after, bint ended, alpha, legal) except? -1e300

cdef class QLearner(Chooser):
    cdef Store table
    cdef Rate alpha
    cdef Traces traces
    cdef Py_ssize_t cell
    cdef int planning
    cdef double best_ahead
    cdef bint on_policy, one_step, knows_best

    @cython.locals(table=Store, cell=Py_ssize_t, model=Model, future_value=double, value_before=double, alpha=double,
                   late_reward=double, elsewhere=bint)
    @cython.final
    cdef int learn(self, double reward, double discount, Py_ssize_t row, bytes legal, Py_ssize_t action,
                   double epsilon) except -1
    @cython.locals(late=LateReward, mean_before=double)
    cdef double expected_late(self, double alpha) except? -1e300
    @cython.locals(table=Store, model=Model, late=LateReward, uses=int64_t, alpha=double, forgetting=double,
                   mean_before=double)
    cdef credit_cell(self, Py_ssize_t cell, int64_t use, double amount, list trace)
    @cython.locals(shift=double, earlier=Py_ssize_t, strength=double)
    cdef int revalue(self, Py_ssize_t cell, double change, double alpha, list trace) except -1
