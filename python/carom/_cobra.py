"""Live COBRApy models, read from their solvers so that added constraints count.

The solver holds each flux as a forward variable minus a reverse one. Carom samples
the flux itself, since the two parts would each add a dimension and bend the law.
"""

import ctypes
from collections.abc import Iterator
from typing import Any

import numpy as np

from ._arrays import Arrays
from ._errors import InvalidInputError

Terms = dict[int, float]


class _Columns:
    """Maps the solver's columns to fluxes, which come first, and to extra variables."""

    def __init__(self, model: Any) -> None:
        variables = list(model.solver.variables)
        self.index = {variable.name: k for k, variable in enumerate(variables)}
        self.names = [reaction.id for reaction in model.reactions]
        self.forward = [self.index[name] for name in self.names]
        self.reverse = [self.index[reaction.reverse_id] for reaction in model.reactions]
        extra = sorted(set(range(len(variables))) - {*self.forward, *self.reverse})
        self.names += [variables[k].name for k in extra]
        self.variable_of = {k: j for j, k in enumerate(self.reverse)}
        self.variable_of |= {k: j for j, k in enumerate(self.forward + extra)}

        lower, upper = _limits(variables)
        self.is_zero = ((lower == 0) & (upper == 0)).tolist()
        self.lower = np.concatenate([lower[self.forward] - upper[self.reverse], lower[extra]])
        self.upper = np.concatenate([upper[self.forward] - lower[self.reverse], upper[extra]])
        self.integer = [variables[k].type != "continuous" for k in self.forward + extra]

    def net(self, terms: Terms) -> Terms | None:
        """Rewrite a sum over columns as one over fluxes, if it is linear in them."""
        net = {}
        for k, coefficient in terms.items():
            j = self.variable_of[k]
            if j >= len(self.forward):
                net[j] = coefficient
                continue
            forward, reverse = self.forward[j], self.reverse[j]
            ahead, back = terms.get(forward, 0.0), -terms.get(reverse, 0.0)
            if ahead == back or self.is_zero[reverse]:
                net[j] = ahead
            elif self.is_zero[forward]:
                net[j] = back
            else:
                return None
        return net

    def linear(self, expression: Any) -> tuple[Terms, float] | None:
        """Split an expression of the solver into terms and a constant, if it is linear."""
        terms, constant = {}, 0.0
        for symbol, coefficient in expression.expand().as_coefficients_dict().items():
            if symbol.is_Number:
                constant += float(symbol * coefficient)
            elif symbol.is_Symbol:
                terms[self.index[symbol.name]] = float(coefficient)
            else:
                return None
        return terms, constant


def from_cobra(model: Any) -> Arrays:
    model.solver.update()
    columns = _Columns(model)
    constraints = list(model.solver.constraints)
    rows = []
    for constraint, terms in zip(constraints, _rows(model.solver, columns), strict=True):
        net = columns.net(terms)
        if net is None:
            raise InvalidInputError(
                f"the constraint {constraint.name} treats the forward and reverse parts of a "
                "reversible flux apart, as an absolute value does, so it is not linear in the "
                "fluxes; split such reactions in two, or remove it and give it as where="
            )
        rows.append(net)
    row_lower, row_upper = _limits(constraints)

    # An objective that is not linear in the fluxes is left out: it does not shape the body.
    terms, constant = columns.linear(model.solver.objective.expression) or ({}, 0.0)
    costs = np.zeros(len(columns.names))
    for j, cost in (columns.net(terms) or {}).items():
        costs[j] = cost
    rules = [reaction.gene_reaction_rule for reaction in model.reactions]
    return Arrays(
        name=model.id or "",
        names=columns.names,
        lower=columns.lower,
        upper=columns.upper,
        integer=columns.integer,
        gene_rules=rules + [""] * (len(columns.names) - len(rules)),
        network=_network(model, constraints),
        row_names=[constraint.name for constraint in constraints],
        row_lower=row_lower,
        row_upper=row_upper,
        term_rows=np.repeat(np.arange(len(rows)), [len(row) for row in rows]),
        term_variables=[j for row in rows for j in row],
        coefficients=[coefficient for row in rows for coefficient in row.values()],
        costs=costs,
        constant=constant,
        maximize=model.solver.objective.direction == "max",
    )


def _network(model: Any, constraints: list[Any]) -> dict[str, Any]:
    """Describe the reactions, genes and metabolites; a row that balances none is None."""
    known = {m.id: m for m in model.metabolites}
    # COBRApy reads SBML's subsystems as groups.
    grouped: dict[int, list[str]] = {}
    for group in model.groups:
        for member in group.members:
            grouped.setdefault(id(member), []).append(_text(group.name) or group.id)
    return {
        "reactions": [
            {"long_name": _text(r.name), "subsystems": grouped.get(id(r)) or _texts(r.subsystem)}
            for r in model.reactions
        ],
        "sbo_terms": ["".join(_texts(r.annotation.get("sbo"))[:1]) for r in model.reactions],
        "metabolites": [
            None if m is None else {"name": _text(m.name), "compartment": _text(m.compartment)}
            for m in (known.get(constraint.name) for constraint in constraints)
        ],
        "genes": [{"id": gene.id, "name": _text(gene.name)} for gene in model.genes],
    }


def _text(value: object) -> str:
    return value if isinstance(value, str) else ""


def _texts(value: object) -> list[str]:
    return [_text(item) for item in value] if isinstance(value, list | tuple) else [_text(value)]


def _limits(items: list[Any]) -> tuple[Any, Any]:
    lower = [-np.inf if (limit := item.lb) is None else limit for item in items]
    upper = [np.inf if (limit := item.ub) is None else limit for item in items]
    return np.array(lower, dtype=float), np.array(upper, dtype=float)


def _rows(solver: Any, columns: _Columns) -> Iterator[Terms]:
    if solver.interface.__name__.startswith("optlang.glpk"):
        yield from _glpk_rows(solver.problem)
        return
    for constraint in solver.constraints:
        linear = columns.linear(constraint.expression)
        if linear is None or linear[1] != 0 or constraint.indicator_variable is not None:
            raise InvalidInputError(
                f"the constraint {constraint.name} is not linear; remove it and give it as where="
            )
        yield linear[0]


def _glpk_rows(problem: Any) -> Iterator[Terms]:
    """Read the default solver directly: its symbolic rows take seconds to build."""
    import swiglpk as glpk

    room = glpk.glp_get_num_cols(problem) + 1
    indices, values = glpk.intArray(room), glpk.doubleArray(room)
    # Slices of these views cost a tenth of what the wrapper's own indexing does.
    index_view = (ctypes.c_int * room).from_address(int(indices.this))
    value_view = (ctypes.c_double * room).from_address(int(values.this))
    for i in range(1, glpk.glp_get_num_rows(problem) + 1):
        count = glpk.glp_get_mat_row(problem, i, indices, values)
        row = zip(index_view[1 : count + 1], value_view[1 : count + 1], strict=True)
        yield {index - 1: value for index, value in row}
