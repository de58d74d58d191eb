package setup

import (
	"archive/tar"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"runtime"

	"github.com/labelwire/labelwire/internal/platform/download"
	"github.com/labelwire/labelwire/internal/semantic/model"
)

const (
	runtimeVersion = "1.24.2"
	// Microsoft's own npm package holds the library for every platform.
	runtimePackage       = "onnxruntime-node"
	runtimePackageSHA256 = "1c6d8a9420666a732819e16fe431d1412cde1ebd3337164bc9f4e92560cc79e1"
)

var runtimeBuilds = map[string]struct{ npm, release, releaseSHA256 string }{
	"linux/amd64": {"x64", "x64", "43725474ba5663642e17684717946693850e2005efbd724ac72da278fead25e6"},
	"linux/arm64": {"arm64", "aarch64", "6715b3d19965a2a6981e78ed4ba24f17a8c30d2d26420dbed10aac7ceca0085e"},
}

func (in *installer) runtime() need {
	library := model.RuntimePath(in.Cache)
	n := need{
		name:   "ONNX Runtime",
		find:   func() (string, error) { return library, model.CheckRuntime(library) },
		advice: "Get ONNX Runtime " + runtimeVersion + " some other way, and name its library in LABELWIRE_ONNXRUNTIME.",
	}
	// A library that the user named is theirs, and is never overwritten.
	build, known := runtimeBuilds[runtime.GOOS+"/"+runtime.GOARCH]
	if !known || os.Getenv("LABELWIRE_ONNXRUNTIME") != "" {
		return n
	}
	name := "onnxruntime-linux-" + build.release + "-" + runtimeVersion
	archive := download.File{
		URL:    "https://github.com/microsoft/onnxruntime/releases/download/v" + runtimeVersion + "/" + name + ".tgz",
		SHA256: build.releaseSHA256,
	}
	by := func(name string, install func(context.Context) error) route {
		return route{name, func(ctx context.Context) error {
			// What is there does not load, and may be a link that an earlier route made.
			if err := os.RemoveAll(filepath.Dir(library)); err != nil {
				return err
			}
			return install(ctx)
		}}
	}
	n.routes = []route{
		by(npm, func(ctx context.Context) error {
			return in.runtimeFromNPM(ctx, "package/bin/napi-v6/linux/"+build.npm+"/libonnxruntime.so.1", library)
		}),
		by(conda, func(ctx context.Context) error { return in.runtimeFromConda(ctx, library) }),
		by(release, func(ctx context.Context) error {
			file, err := in.fetch(ctx, archive)
			if err != nil {
				return err
			}
			return extract(file, name+"/lib/libonnxruntime.so."+runtimeVersion, library, model.CheckRuntime)
		}),
	}
	return n
}

func (in *installer) runtimeFromNPM(ctx context.Context, member, library string) error {
	if err := requirePrograms("npm"); err != nil {
		return err
	}
	in.say("getting ONNX Runtime %s with npm (86 MB)", runtimeVersion)
	// Unlike an install, pack takes no dependencies and runs none of the package's code.
	_, err := in.run(ctx, in.scratch, "npm", "pack", "--ignore-scripts", "--loglevel=error",
		"--cache", filepath.Join(in.scratch, "npm"), runtimePackage+"@"+runtimeVersion)
	if err != nil {
		return err
	}
	archive := filepath.Join(in.scratch, runtimePackage+"-"+runtimeVersion+".tgz")
	if err := download.CheckSHA256(archive, runtimePackageSHA256); err != nil {
		return err
	}
	return extract(archive, member, library, model.CheckRuntime)
}

// runtimeFromConda links the library's whole folder, since it looks for its dependencies beside the path
// by which it was opened.
func (in *installer) runtimeFromConda(ctx context.Context, library string) (err error) {
	folder := filepath.Dir(library)
	prefix := folder + "-conda"
	defer func() {
		if err != nil {
			os.RemoveAll(folder)
			os.RemoveAll(prefix)
		}
	}()
	if err := in.condaCreate(ctx, prefix, "onnxruntime-cpp="+runtimeVersion+"=*cpu"); err != nil {
		return err
	}
	if err := link(filepath.Join(filepath.Base(prefix), "lib"), folder); err != nil {
		return err
	}
	return model.CheckRuntime(library)
}

// fetch downloads an upstream release into the scratch folder.
func (in *installer) fetch(ctx context.Context, file download.File) (string, error) {
	file.Path = filepath.Join(in.scratch, path.Base(file.URL))
	return file.Path, download.Fetcher{Progress: in.Progress}.Fetch(ctx, file)
}

// extract copies one member of a gzipped tar file to target, if it passes check.
func extract(archive, member, target string, check func(string) error) error {
	file, err := os.Open(archive)
	if err != nil {
		return err
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return fmt.Errorf("read %s: %w", filepath.Base(archive), err)
	}
	for members := tar.NewReader(unzipped); ; {
		header, err := members.Next()
		if errors.Is(err, io.EOF) {
			return fmt.Errorf("%s does not hold %s", filepath.Base(archive), member)
		}
		if err != nil {
			return fmt.Errorf("read %s: %w", filepath.Base(archive), err)
		}
		if path.Clean(header.Name) == member {
			return download.WriteFile(target, members, check)
		}
	}
}
