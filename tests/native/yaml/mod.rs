mod corpus;
mod editing;
mod generate;
mod judge;
mod properties;
mod reading;
mod suite;
