package main

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"log/slog"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"
	"go.yaml.in/yaml/v3"

	"github.com/labelwire/labelwire/internal/app"
	"github.com/labelwire/labelwire/internal/platform/testenv"
	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
)

// tool runs a program at the top of the checkout, and returns its output.
func tool(t *testing.T, program string, args ...string) []byte {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		testenv.Missing(t, program+" is not installed")
	}
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Stderr = testenv.Root(t), t.Output()
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return out
}

func checkoutFile(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(testenv.Root(t), path))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func documents[T any](t *testing.T, text []byte) (all []T) {
	t.Helper()
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var one T
		if err := decoder.Decode(&one); errors.Is(err, io.EOF) {
			return all
		} else if err != nil {
			t.Fatal(err)
		}
		all = append(all, one)
	}
}

func matches(pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

// accepted reads a container's command line and variables as the binary does, and returns what it would run.
func accepted(t *testing.T, name string, args []string, variables map[string]string) (only []string) {
	t.Run(name, func(t *testing.T) {
		cmd, rest, err := newRoot(&cli{}).Find(args)
		if err != nil || cmd.Name() != "up" {
			t.Fatalf("%v is not `up`: %v", args, err)
		}
		if err := errors.Join(cmd.ParseFlags(rest), cmd.ValidateArgs(cmd.Flags().Args())); err != nil {
			t.Fatal(err)
		}
		var known []string
		cmd.Flags().VisitAll(func(flag *pflag.Flag) { known = append(known, variableOf(flag), variableOf(flag)+"_FILE") })
		set := func(variable, value string) {
			if !slices.Contains(known, variable) {
				t.Errorf("the binary does not read %s", variable)
			}
			if strings.HasSuffix(variable, "_FILE") {
				value = os.DevNull
			}
			t.Setenv(variable, value)
		}
		for _, pair := range matches(`(LABELWIRE_\w*=\S*)`, checkoutFile(t, "deploy/Dockerfile")) {
			variable, value, _ := strings.Cut(pair, "=")
			set(variable, value)
		}
		for variable, value := range variables {
			set(variable, value)
		}
		if err := cmd.Root().PersistentPreRunE(cmd, nil); err != nil {
			t.Fatal(err)
		}
		only, _ = cmd.Flags().GetStringSlice("only")
	})
	return only
}

// wantEverythingRun holds a deployment to the binary's own list of what --only takes, so none can be left out.
func wantEverythingRun(t *testing.T, run []string) {
	t.Helper()
	config := app.Config{}
	config.Bind(pflag.NewFlagSet("test", pflag.ContinueOnError))
	config.DataDir = pgtest.DataDir(t)
	// The start ends at the unknown name, before any job runs.
	config.Poll.On, config.Poll.DailyMedURL, config.Poll.RxNavURL = true, "http://127.0.0.1:0", "off"
	_, err := app.Start(t.Context(), config, app.Serving([]string{"?"}), slog.New(slog.DiscardHandler))
	if err == nil {
		t.Fatal("--only took an unknown name")
	}
	_, list, _ := strings.Cut(err.Error(), "choose from ")
	// The poller enriches too.
	run = slices.Compact(slices.Sorted(slices.Values(append(run, "enrich"))))
	if got := strings.Join(run, ", "); got != list {
		t.Errorf("it runs %s, but: %v", got, err)
	}
}

var pinned = regexp.MustCompile(`^[\w/-]+:v?\d+\.\d+[\w.-]*$`)

func TestDeployCompose(t *testing.T) {
	t.Setenv("VERSION", "")
	project := documents[struct {
		Services map[string]struct {
			Image       string
			Command     []string
			Environment map[string]string
			Healthcheck struct{ Test []string }
			Volumes     []struct{ Type, Source string }
			Ports       []struct {
				HostIP string `yaml:"host_ip"`
			}
		}
	}](t, tool(t, "docker-compose", "--profile", "*", "config"))[0]

	var run, ours []string
	for name, service := range project.Services {
		if !pinned.MatchString(service.Image) || len(service.Healthcheck.Test) == 0 || len(service.Volumes) == 0 {
			t.Errorf("%s needs a pinned image, a health check and a volume: %+v", name, service)
		}
		for _, port := range service.Ports {
			if port.HostIP != "127.0.0.1" {
				t.Errorf("%s publishes a port beyond loopback", name)
			}
		}
		for _, volume := range service.Volumes {
			if _, err := os.Stat(volume.Source); volume.Type == "bind" && err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
		if strings.HasPrefix(service.Image, "labelwire:") {
			ours, run = append(ours, name), append(run, accepted(t, name, service.Command, service.Environment)...)
		}
	}
	wantEverythingRun(t, run)
	scraped := strings.Split(matches(`names: \[(.*)\]`, checkoutFile(t, "deploy/prometheus/prometheus.yml"))[0], ", ")
	if !slices.Equal(slices.Sorted(slices.Values(scraped)), slices.Sorted(slices.Values(ours))) {
		t.Errorf("Prometheus scrapes %v, of %v", scraped, ours)
	}
}

func TestDeployImage(t *testing.T) {
	file := checkoutFile(t, "deploy/Dockerfile")
	for _, image := range matches(`(?m)^FROM (\S+)`, file) {
		if !pinned.MatchString(image) {
			t.Errorf("%s is not pinned", image)
		}
	}
	if version := matches(`(?m)^go (\S+)`, checkoutFile(t, "go.mod"))[0]; !strings.Contains(file, "FROM golang:"+version) {
		t.Errorf("go.mod asks for Go %s", version)
	}
	if !regexp.MustCompile(`\nUSER [1-9]`).MatchString(file[strings.LastIndex(file, "\nFROM "):]) {
		t.Error("the image runs as root")
	}
	setup, rest, err := newRoot(&cli{}).Find(strings.Fields(matches(`RUN labelwire (.*)`, file)[0]))
	if err := errors.Join(err, setup.ParseFlags(rest), setup.ValidateArgs(setup.Flags().Args())); err != nil {
		t.Error(err)
	}
	accepted(t, "CMD", matches(`"([^"]*)"`, matches(`\nCMD (.*)`, file)[0]), nil)
}

// manifest has the fields of a ConfigMap, a Deployment and a ScaledObject that are checked.
type manifest struct {
	Kind     string
	Metadata struct{ Name string }
	Data     map[string]string
	Spec     struct {
		Template struct {
			Metadata struct{ Labels map[string]string }
			Spec     struct{ Containers []container }
		}
		Target   struct{ Name string } `yaml:"scaleTargetRef"`
		Most     string                `yaml:"maxReplicaCount"`
		Triggers []struct{ Metadata struct{ Query string } }
	}
}

type container struct {
	Image   string
	Args    []string
	EnvFrom []struct {
		ConfigMap struct{ Name string } `yaml:"configMapRef"`
	} `yaml:"envFrom"`
	Env []struct {
		Name, Value string
		From        struct {
			Field struct {
				Path string `yaml:"fieldPath"`
			} `yaml:"fieldRef"`
		} `yaml:"valueFrom"`
	}
}

func TestDeployKubernetes(t *testing.T) {
	byKind := map[string][]manifest{}
	for _, m := range documents[manifest](t, tool(t, "kustomize", "build", "deploy/kubernetes")) {
		byKind[m.Kind] = append(byKind[m.Kind], m)
	}
	settings, runs := byKind["ConfigMap"][0], map[string][]string{}
	for _, deployment := range byKind["Deployment"] {
		pod, name := deployment.Spec.Template, deployment.Metadata.Name
		c, variables := pod.Spec.Containers[0], maps.Clone(settings.Data)
		if !pinned.MatchString(c.Image) || c.EnvFrom[0].ConfigMap.Name != settings.Metadata.Name {
			t.Errorf("%s needs a pinned image and the settings: %+v", name, c)
		}
		for _, v := range c.Env {
			variables[v.Name] = cmp.Or(v.Value, pod.Metadata.Labels[strings.Join(matches(`^metadata\.labels\['(.*)'\]$`, v.From.Field.Path), "")])
		}
		runs[name] = accepted(t, name, c.Args, variables)
	}
	wantEverythingRun(t, slices.Concat(slices.Collect(maps.Values(runs))...))

	for _, scaler := range byKind["ScaledObject"] {
		stages := slices.Compact(matches(`stage="(.*?)"`, scaler.Spec.Triggers[0].Metadata.Query))
		if len(stages) == 0 || !slices.Equal(stages, runs[scaler.Spec.Target.Name]) {
			t.Errorf("%s runs %v, and scales by the lag of %v", scaler.Spec.Target.Name, runs[scaler.Spec.Target.Name], stages)
		}
		if scaler.Spec.Most != settings.Data["LABELWIRE_PARTITIONS"] {
			t.Errorf("%s may have %s pods, which is not one for each partition", scaler.Metadata.Name, scaler.Spec.Most)
		}
	}
}
