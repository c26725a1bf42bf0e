package walk

import (
	"encoding/binary"
	"errors"
)

// saveSteps encodes the state of a group whose random streams follow from the
// number of steps that it has made. Its positions are a slice of numbers.
func saveSteps(steps int, positions any) ([]byte, error) {
	return binary.Append(binary.LittleEndian.AppendUint64(nil, uint64(steps)), binary.LittleEndian, positions)
}

// loadSteps undoes [saveSteps].
func loadSteps(data []byte, positions any) (steps int, err error) {
	if len(data) != 8+binary.Size(positions) {
		return 0, errors.New("the saved chains belong to another body or walk")
	}
	_, err = binary.Decode(data[8:], binary.LittleEndian, positions)
	return int(binary.LittleEndian.Uint64(data)), err
}
