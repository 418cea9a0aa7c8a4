package check

import (
	"flag"
	"os"
	"testing"

	"pgregory.net/rapid"
)

// Property is rapid.Check with a fixed seed and 300 cases, unless the flags
// -rapid.seed and -rapid.checks say otherwise.
func Property(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "300"} {
		given := false
		flag.Visit(func(f *flag.Flag) { given = given || f.Name == name })
		if !given {
			OK(t, flag.Set(name, value))
		}
	}
	rapid.Check(t, property)
}

// Long reports whether the environment variable ECSTIMER_LONG asks for the long form of a test.
func Long() bool { return os.Getenv("ECSTIMER_LONG") != "" }

// Pick draws evenly from 0 to n-1. Rapid's own ranges favour their low end.
func Pick(t *rapid.T, label string, n int) int {
	return int(rapid.Uint32().Draw(t, label) * 2654435761 >> 8 % uint32(n))
}
