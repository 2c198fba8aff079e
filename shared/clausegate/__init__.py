"""Verified, cited answers from policies, contracts and regulations."""
