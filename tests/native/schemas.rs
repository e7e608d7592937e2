//! Schemas of every origin: built in, CRDs, DataSchemas and JSON Schemas.
