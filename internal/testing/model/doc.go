// Package model holds only tests. They play random programs on the library and on
// a slow, plain model of its rules, and compare the two call for call.
package model
