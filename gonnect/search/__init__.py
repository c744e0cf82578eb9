"""Batched tree search. It holds statistics only, and knows no game and no network."""

from gonnect.search.driver import Search
from gonnect.search.evaluator import Evaluator, FixedEvaluator
from gonnect.search.tree import Forest, Leaves

__all__ = ["Evaluator", "FixedEvaluator", "Forest", "Leaves", "Search"]
