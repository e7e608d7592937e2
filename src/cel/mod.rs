//! A CRD's `x-kubernetes-validations`, run as the API server runs them.
