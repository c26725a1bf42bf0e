package testkit

import (
	"flag"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

var seedProperties = sync.OnceValue(func() error {
	if flag.Lookup("rapid.seed").Value.String() != "0" {
		return nil
	}
	return flag.Set("rapid.seed", "1")
})

// Property checks a property on random cases, which are the same on every run
// unless -rapid.seed chooses others.
func Property(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if err := seedProperties(); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, property)
}
