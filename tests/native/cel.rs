//! A CRD's CEL rules.
