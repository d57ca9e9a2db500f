"""What the templates of the pages for a reader's own table and own model need."""

from biasvariance.diagnosis.options import DiagnosisOptions
from biasvariance.own_model.examples import EXAMPLES
from biasvariance.own_model.study import StudySettings
from biasvariance.publish.samples import SAMPLES
from biasvariance.tables import limits
from biasvariance.tables.options import ReadOptions

CHAPTER = "Your own"
DATA = {
    "samples": SAMPLES,
    "limits": limits,
    "reading": ReadOptions.parameters,
    "diagnosis": DiagnosisOptions.parameters,
}
OWN_MODEL = {"examples": EXAMPLES, "study": StudySettings.parameters}
