package conformance

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pacesim/pacesim/golden"
	"github.com/pacesim/pacesim/internal/testing/randomcluster"
	"github.com/pacesim/pacesim/internal/text/flagtext"
)

// The record has a line for each of the first random clusters: its seed, and a hash of
// what Pacemaker made of it. That holds what nobody thought of writing a scenario for,
// and needs no Pacemaker. After a change to package randomcluster, record it anew:
//
//	PACESIM_UPDATE=1 PACESIM_REFERENCE=crm_simulate go test -run RecordOnReference
const (
	recordFile    = "testdata/random.sums"
	recordedSeeds = 400
)

func TestRecord(t *testing.T) {
	lines := Lines(contents(t, recordFile))
	if len(lines) < recordedSeeds*9/10 {
		t.Fatalf("%s has only %d lines", recordFile, len(lines))
	}
	dir := t.TempDir()
	for _, line := range lines {
		var (
			seed uint64
			want string
		)
		if _, err := fmt.Sscan(line, &seed, &want); err != nil {
			t.Fatal(err)
		}
		if got, err := hashOf(Pacesim, dir, seed); err != nil || got != want {
			t.Fatalf("seed %d is not decided as Pacemaker did (error %v); to see how, give a reference to\n"+
				"\tgo test -run RandomClusters -seed %[1]d -clusters 1 -shrink -artifacts", seed, err)
		}
	}
}

func TestRecordOnReference(t *testing.T) {
	reference, dir := referenceProgram(t), t.TempDir()
	var record strings.Builder
	for seed := range uint64(recordedSeeds) {
		switch hash, err := hashOf(reference, dir, seed); {
		case errors.Is(err, ErrNoAnswer):
		case err != nil:
			t.Fatal(err)
		default:
			fmt.Fprintln(&record, seed, hash)
		}
	}
	golden.Text(t, recordFile, record.String())
}

// hashOf sums up a program's report and graphs for a random cluster. Nothing is executed,
// since the reference would read the real clock for each result.
func hashOf(program Program, dir string, seed uint64) (string, error) {
	c := randomcluster.New(seed)
	input, err := writeCase(dir, c)
	if err != nil {
		return "", err
	}
	o, err := observe(program, dir, append(flagtext.Of(c.Events...), "-RsUAc", "-x", input))
	if err != nil {
		return "", err
	}
	if o.status != 0 {
		return "", ErrNoAnswer
	}
	lines := slices.Concat(Lines(Clockless(o.report)), Set(Clockless(o.dot)), Graph(Clockless(o.graph)))
	sum := sha256.Sum256([]byte(strings.Join(lines, "\n")))
	return fmt.Sprintf("%x", sum[:6]), nil
}
