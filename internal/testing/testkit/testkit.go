// Package testkit holds what the tests of several packages share.
package testkit

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/carom-mc/carom/internal/simd"
)

// RealFile returns the path of a public data file, given relative to the
// folder that CAROM_DATA names. It skips the test where that is not set.
func RealFile(t testing.TB, name string) string {
	t.Helper()
	folder := os.Getenv("CAROM_DATA")
	if folder == "" {
		t.Skip("set CAROM_DATA to the folder of public data files")
	}
	return filepath.Join(folder, name)
}

// Length returns the factor by which CAROM_TEST_LENGTH lengthens statistical
// tests; it is 1 by default.
func Length() int {
	factor, _ := strconv.Atoi(os.Getenv("CAROM_TEST_LENGTH"))
	return max(factor, 1)
}

// Long skips a test that is too slow for every run unless [Length] is above 1.
func Long(t testing.TB) {
	t.Helper()
	if Length() == 1 {
		t.Skip("set CAROM_TEST_LENGTH=10 to run the long tests")
	}
}

// EachKernel runs test once for every instruction set of this processor. The
// choice is process-wide, so neither test nor its caller may be parallel.
func EachKernel(t *testing.T, test func(t *testing.T)) {
	t.Helper()
	for _, level := range simd.Supported() {
		t.Run(string(level), func(t *testing.T) {
			defer simd.Use(level)()
			test(t)
		})
	}
}
