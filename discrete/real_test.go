package discrete_test

import (
	"encoding/json"
	"math"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/carom-mc/carom/discrete"
	"github.com/carom-mc/carom/format/bif"
	"github.com/carom-mc/carom/format/evidence"
	"github.com/carom-mc/carom/format/graphs"
	"github.com/carom-mc/carom/format/uai"
	"github.com/carom-mc/carom/internal/testing/testkit"
)

// network is a published model with its evidence and answers.
type network struct {
	model     *discrete.Model
	evidence  discrete.Evidence
	marginals [][]float64
	logZ      float64
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// numbersAfterTitle reads a competition's answer file.
func numbersAfterTitle(path string) (numbers []float64) {
	for _, word := range strings.Fields(string(must(os.ReadFile(path))))[1:] {
		numbers = append(numbers, must(strconv.ParseFloat(word, 64)))
	}
	return numbers
}

func readUAI(t *testing.T, name string) network {
	path := testkit.RealFile(t, "uai/"+name+".uai")
	n := network{model: must(uai.ReadFile(path)), logZ: numbersAfterTitle(path + ".PR")[0] * math.Ln10}
	n.evidence = must(evidence.ReadFile(path+".evid", n.model))
	for rest := numbersAfterTitle(path + ".MAR")[1:]; len(rest) > 0; rest = rest[1+int(rest[0]):] {
		n.marginals = append(n.marginals, rest[1:][:int(rest[0])])
	}
	return n
}

func readBIF(t *testing.T, name string) network {
	path := testkit.RealFile(t, "bif/"+name)
	var exact struct {
		Log10     float64 `json:"log10_p_evidence"`
		Marginals map[string]map[string]float64
	}
	if err := json.Unmarshal(must(os.ReadFile(path+".exact.json")), &exact); err != nil {
		t.Fatal(err)
	}
	n := network{model: must(bif.ReadFile(path + ".bif")), logZ: exact.Log10 * math.Ln10}
	n.evidence = must(evidence.ReadFile(path+".exact.json", n.model))
	for v, labels := range n.model.Labels {
		n.marginals = append(n.marginals, nil)
		for _, label := range labels {
			n.marginals[v] = append(n.marginals[v], exact.Marginals[n.model.Names[v]][label])
		}
	}
	return n
}

func (n network) check(t *testing.T, method discrete.Method, tolerance float64) {
	p, err := discrete.Infer(t.Context(), n.model, n.evidence, discrete.Options{Method: method})
	if err != nil {
		t.Fatal(err)
	}
	if miss := worstMiss(p.Marginals, n.marginals); !(miss < tolerance) {
		t.Errorf("a marginal is off by %.2g", miss)
	}
	const sixDigits = 5e-6
	if !(math.Abs(p.LogZ-n.logZ) < 4*p.StandardError+sixDigits*math.Abs(n.logZ)) {
		t.Errorf("log Z = %v ± %v, want %v", p.LogZ, p.StandardError, n.logZ)
	}
}

func TestPublishedNetworks(t *testing.T) {
	for name := range strings.FieldsSeq(`Alchemy_11 CSP_12 DBN_11 Grids_11 Grids_12 ObjectDetection_74
		Pedigree_11 Promedus_24 Segmentation_11 linkage_16`) {
		t.Run(name, func(t *testing.T) { readUAI(t, name).check(t, discrete.Auto, 1e-6) })
	}
	for name := range strings.FieldsSeq("asia child alarm hepar2 win95pts andes") {
		t.Run(name, func(t *testing.T) { readBIF(t, name).check(t, discrete.Auto, 1e-8) })
	}
}

func TestPublishedNetworksBySampling(t *testing.T) {
	t.Run("alarm", func(t *testing.T) { readBIF(t, "alarm").check(t, discrete.Sampling, 0.01) })
	t.Run("CSP_12", func(t *testing.T) { readUAI(t, "CSP_12").check(t, discrete.Sampling, 0.01) })
	t.Run("Promedus_24", func(t *testing.T) { readUAI(t, "Promedus_24").check(t, discrete.Sampling, 0.01) })
}

// The 5 × 5 queens' graph has two colourings with five colours, times 5!.
func TestColouringsOfTheQueensGraph(t *testing.T) {
	g := must(graphs.ReadFile(testkit.RealFile(t, "dimacs/queen5_5.col")))
	got, err := discrete.CountColourings(t.Context(), g, 5, discrete.Options{})
	if err != nil || math.Abs(got.LogCount-math.Log(240)) > 4*got.StandardError {
		t.Errorf("got %v, %v", got, err)
	}
}
