"""The project's entities, the communities that they form, and the insights that those add to an answer."""

from doclea.graph.entities.build import build_entities
from doclea.graph.entities.entity_graph import EntityGraph
from doclea.graph.entities.insights import find_insights
from doclea.graph.entities.model import CommunityView, Insight, Member
from doclea.graph.entities.neighbourhood import linked_records
from doclea.graph.entities.scope import Scope

__all__ = [
    "CommunityView",
    "EntityGraph",
    "Insight",
    "Member",
    "Scope",
    "build_entities",
    "find_insights",
    "linked_records",
]
