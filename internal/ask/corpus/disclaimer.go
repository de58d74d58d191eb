package corpus

// Disclaimer is shown wherever an answer from labels is.
const Disclaimer = "This information is extracted directly from FDA labeling. It is not medical advice. " +
	"Consult a healthcare provider for patient-specific guidance."
