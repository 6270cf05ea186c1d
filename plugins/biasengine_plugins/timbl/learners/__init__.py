"""The learners that TiMBL has beside its nearest neighbours."""
