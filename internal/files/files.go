// Package files reads the files that users name.
package files

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/internal/document"
	"github.com/braid-engine/braid/internal/value"
)

// Read reads a file, and refuses without reading on one that is larger than any can be.
func Read(path string) (api.File, error) {
	limit := abi.DefaultLimits.ModuleBytes
	file, err := os.Open(path)
	if err != nil {
		return api.File{}, unreadable(path, err)
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, int64(limit)+1))
	if err != nil {
		return api.File{}, unreadable(path, err)
	} else if len(content) > limit {
		return api.File{}, api.Errorf(api.Invalid, "%s: the file is larger than the limit of %s", path, value.Size(limit))
	}
	return api.File{Name: path, Content: content}, nil
}

func unreadable(path string, err error) error {
	if inPath, ok := errors.AsType[*fs.PathError](err); ok {
		err = inPath.Err
	}
	return api.Errorf(api.Invalid, "cannot read %s: %v", path, err)
}

// Refusal is the error for files that have problems.
func Refusal(problems document.Problems) error {
	err := &api.Error{Code: api.Invalid, Message: problems.Error()}
	for _, p := range problems.Sorted() {
		err.Problems = append(err.Problems, api.Problem{File: p.File, Line: p.Line, Column: p.Column, Message: p.Message})
	}
	return err
}

// Add reads files into a deploy: those that end in .wasm as modules, and the rest as workflows.
func Add(request *api.DeployRequest, paths []string) error {
	for _, path := range paths {
		list := &request.Workflows
		if strings.EqualFold(filepath.Ext(path), ".wasm") {
			list = &request.Modules
		}
		if err := Append(list, path); err != nil {
			return err
		}
	}
	return nil
}

// Append reads files onto a list.
func Append(list *[]api.File, paths ...string) error {
	for _, path := range paths {
		file, err := Read(path)
		if err != nil {
			return err
		}
		*list = append(*list, file)
	}
	return nil
}
