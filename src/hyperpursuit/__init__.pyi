from .api.classify import apply as apply
from .api.classify import classify as classify
from .api.info import info as info
from .api.replicate import replicate as replicate
from .api.result import Result as Result
from .core.labels import Labels as Labels
from .core.model import Model as Model
from .core.scene import Scene as Scene
from .errors import InputError as InputError
from .errors import SingularCovarianceError as SingularCovarianceError
from .estimators.auto import AutoClassifier as AutoClassifier
from .estimators.classifiers import EllipticalClassifier as EllipticalClassifier
from .estimators.classifiers import GaussianClassifier as GaussianClassifier
from .estimators.covariance import DiagonalShrinkage as DiagonalShrinkage
from .estimators.covariance import LeaveOneOutCovariance as LeaveOneOutCovariance
from .estimators.echo import Echo as Echo
from .estimators.extractors import DecisionBoundaryFeatures as DecisionBoundaryFeatures
from .estimators.extractors import DiscriminantFeatures as DiscriminantFeatures
from .estimators.extractors import NonparametricWeightedFeatures as NonparametricWeightedFeatures
from .estimators.extractors import ProjectionPursuit as ProjectionPursuit
from .estimators.splitter import SpatialKFold as SpatialKFold
from .io.formats import open_scene as open_scene
from .io.indian_pines import load_indian_pines as load_indian_pines
from .io.labels import read_labels as read_labels
from .io.model_file import load_model as load_model
from .io.model_file import save_model as save_model

__version__: str
