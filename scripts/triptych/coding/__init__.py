"""Which transcripts code? Coding or non-coding, despite frameshifts."""

from triptych.coding.model import CodingModel
from triptych.coding.predict import Predictor, predict_transcripts
from triptych.coding.train import train_model

__all__ = ["CodingModel", "Predictor", "predict_transcripts", "train_model"]
