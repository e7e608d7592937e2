//! Formwork's verdicts against a real API server's.
