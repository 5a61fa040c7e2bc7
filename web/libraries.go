package web

import (
	"encoding/json"
	"io/fs"
	"path"
)

const (
	libraryFolder = "playground/lib/"
	cdn           = "https://cdn.jsdelivr.net/npm/"
)

// pin is an entry of libraries.json, which fetch-libraries.mjs reads too.
type pin struct {
	Package   string `json:"package"` // with its version
	File      string `json:"file"`
	Integrity string `json:"integrity"`
}

// library is a third-party file that the page loads.
type library struct {
	URL       string
	Integrity string
	remote    bool
}

type libraries struct {
	Scripts, Styles []library
	NeedCDN         bool
}

// locateLibraries points each pin at the copy in the binary or, without one, at the CDN.
func locateLibraries(files fs.FS) (libraries, error) {
	text, err := fs.ReadFile(files, "libraries.json")
	if err != nil {
		return libraries{}, err
	}
	var pins []pin
	if err := json.Unmarshal(text, &pins); err != nil {
		return libraries{}, err
	}

	var all libraries
	for _, pin := range pins {
		name := path.Join(pin.Package, pin.File)
		found := library{URL: "/" + libraryFolder + name, Integrity: pin.Integrity}
		if _, err := fs.Stat(files, libraryFolder+name); err != nil {
			found.URL, found.remote = cdn+name, true
			all.NeedCDN = true
		}
		if path.Ext(name) == ".css" {
			all.Styles = append(all.Styles, found)
		} else {
			all.Scripts = append(all.Scripts, found)
		}
	}
	return all, nil
}
