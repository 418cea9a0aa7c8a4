// Package compat holds the tests and benchmarks that need other libraries. It is a
// module of its own, because a requirement in the main go.mod would reach every game.
package compat
