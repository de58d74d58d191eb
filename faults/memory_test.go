package faults

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/internal/platform/apiclient"
	"github.com/labelwire/labelwire/internal/platform/testenv/kafkatest"
	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
)

// largest returns a label that is just within the limits, each of whose rows differs from version to version.
func largest(t *testing.T, drug string, version int) []byte {
	var rows strings.Builder
	for row := range spl.AdmittedSize / 180 {
		fmt.Fprintf(&rows, "<tr><td>Reaction %d of the week</td><td>%d</td><td>%d of %d patients</td></tr>", row, row*version, version, row)
	}
	xml := samples.Spec{Drug: drug, Version: version, Sections: []samples.Section{
		{Code: "34084-4", Title: "ADVERSE REACTIONS", XML: "<table><tbody>" + rows.String() + "</tbody></table>"},
	}}.XML()
	if doc, err := spl.Admit(xml); err != nil || doc.Label.Size() < spl.AdmittedSize*8/10 {
		t.Fatalf("the label is not near the limit: %v", err)
	}
	return xml
}

// holdLargestLabels has one process take in, compare and search two of the largest labels at once.
func holdLargestLabels(t *testing.T, binary string) {
	address := kafkatest.FreeAddr(t)
	w := startWorker(t, "all", binary, "up", "--data", pgtest.DataDir(t), "--listen", address, "--kafka-listen", kafkatest.FreeAddr(t), "--rxnav-url", "off")
	r := &run{t: t, api: apiclient.Remote("http://"+address, "", &http.Transport{DisableKeepAlives: true})}
	for version := 1; version <= 2; version++ {
		for _, drug := range drugs[:2] {
			r.upload(largest(t, drug, version))
		}
	}
	for _, drug := range drugs[:2] {
		r.insist("compare and search a large label", func(ctx context.Context) error {
			if err := r.api.Get(ctx, "/audit/subjects/"+samples.SetID(drug)+"_v1_v2", nil, new(any)); err != nil {
				return err
			}
			_, err := r.freshQuotes(ctx, fmt.Sprintf(phrasings[2], drug), 2)
			return err
		})
	}
	peak := w.peak.Load() >> 20
	if t.Logf("peak memory: %d MiB", peak); peak > 1024 || peak < 100 {
		t.Errorf("the process took %d MiB", peak)
	}
}
