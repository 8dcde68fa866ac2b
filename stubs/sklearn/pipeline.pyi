"""Pipelines, which may fit the very estimators that they are given at any later time."""

from _helpers import unknown

Pipeline = make_pipeline = unknown()
FeatureUnion = make_union = unknown()
