package scenario

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Find returns the files among paths, and every .yaml and .yml file in and below
// the folders among them, except hidden ones. A path that yields nothing is an
// error, so that a suite cannot pass by having gone missing.
func Find(paths ...string) ([]string, error) {
	if len(paths) == 0 {
		return nil, errors.New("no scenario file or folder is named")
	}
	var files []string
	for _, path := range paths {
		found, err := findIn(path)
		if failure, ok := errors.AsType[*fs.PathError](err); ok {
			return nil, fmt.Errorf("%s: %w", failure.Path, failure.Err)
		} else if err != nil {
			return nil, err
		}
		files = append(files, found...)
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(files, func(file string) bool {
		repeated := seen[file]
		seen[file] = true
		return repeated
	}), nil
}

func findIn(path string) (files []string, err error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{filepath.Clean(path)}, err
	}
	// The separator makes the walk enter a folder that is named by a link.
	root := path + string(filepath.Separator)
	err = filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
		extension := strings.ToLower(filepath.Ext(file))
		switch hidden := err == nil && file != root && strings.HasPrefix(entry.Name(), "."); {
		case err != nil:
			return err
		case hidden && entry.IsDir():
			return filepath.SkipDir
		case !hidden && !entry.IsDir() && (extension == ".yaml" || extension == ".yml"):
			files = append(files, file)
		}
		return nil
	})
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("%s: the folder has no .yaml or .yml file", path)
	}
	return files, err
}
