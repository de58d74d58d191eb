package store

import (
	"encoding/json"

	"github.com/klauspost/compress/zstd"

	"github.com/labelwire/labelwire/internal/platform/apierr"
)

// With valid options and no stream, these constructors cannot fail.
var (
	compressor, _   = zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest))
	decompressor, _ = zstd.NewReader(nil)
)

func compress(data []byte) []byte {
	return compressor.EncodeAll(data, make([]byte, 0, len(data)/4))
}

func pack(value any) ([]byte, error) {
	data, err := json.Marshal(value)
	return compress(data), err
}

func unpack(packed []byte, value any) error {
	data, err := decompressor.DecodeAll(packed, nil)
	if err == nil {
		err = json.Unmarshal(data, value)
	}
	return apierr.Damaged("a stored label", err)
}
