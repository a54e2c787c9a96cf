//! Jest, Vitest and Mocha
