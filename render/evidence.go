package render

import "github.com/pacesim/pacesim/internal/base/release"

// Evidence says what an answer is an answer to, so that whoever is sent it can check it.
type Evidence struct {
	// Question is the command line that asks it, or any other words for it.
	Question string `json:"question,omitempty"`
	// Inputs are the files that were read, the cluster's first.
	Inputs []Input `json:"inputs,omitempty"`
}

// Input is a file that an answer rests on.
type Input struct {
	Name string `json:"name"`
	// SHA256 is that of its bytes as they are stored, in hexadecimal: what sha256sum prints.
	SHA256 string `json:"sha256"`
}

// witnessed is evidence, with the version of the program that gives it.
type witnessed struct {
	Version string `json:"pacesim_version"`
	Evidence
}

func witness(e Evidence) witnessed { return witnessed{release.Version(), e} }
