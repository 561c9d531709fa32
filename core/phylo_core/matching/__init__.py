"""Keypoints, and the maps that carry one picture onto another."""
