//! Networks as safetensors files, with the float32 tensors `layers.N.weights` and `layers.N.bias`.

use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensorError, SafeTensors};

use super::{Layer, Network};
use crate::util::error::{Error, Result};

/// The metadata's key for the version of this format. A file without it has the first.
const VERSION_KEY: &str = "witchcore_network";
const VERSION: &str = "1";

impl Network {
    pub fn from_safetensors(bytes: &[u8]) -> Result<Self> {
        let (_, header) = SafeTensors::read_metadata(bytes).map_err(unreadable)?;
        let mut metadata: super::Metadata = header.metadata().clone().into_iter().flatten().collect();
        if let Some(version) = metadata.remove(VERSION_KEY).filter(|version| version != VERSION) {
            return Err(Error::Option(format!(
                "it is in version {version:.20} of the format, and this witchcore reads version {VERSION}"
            )));
        }
        let tensors = SafeTensors::deserialize(bytes).map_err(unreadable)?;
        let layers = (0..tensors.len().div_ceil(2)).map(|index| read_layer(&tensors, index));
        Self::new(layers.collect::<Result<_>>()?, metadata)
    }

    pub fn to_safetensors(&self) -> Vec<u8> {
        let bytes =
            |numbers: &[f32]| numbers.iter().flat_map(|number| number.to_le_bytes()).collect::<Vec<_>>();
        let tensors: Vec<_> = (self.layers.iter().enumerate())
            .flat_map(|(index, layer)| {
                let [weights, bias] = tensor_names(index);
                [
                    (weights, vec![layer.inputs(), layer.outputs()], bytes(&layer.weights)),
                    (bias, vec![layer.outputs()], bytes(&layer.bias)),
                ]
            })
            .collect();
        let views = tensors.iter().map(|(name, shape, data)| {
            (name, TensorView::new(Dtype::F32, shape.clone(), data).expect("the data has this shape"))
        });
        let metadata = self.metadata.clone().into_iter().chain([(VERSION_KEY.into(), VERSION.into())]);
        safetensors::serialize(views, Some(metadata.collect())).expect("the header is small")
    }
}

fn tensor_names(index: usize) -> [String; 2] {
    ["weights", "bias"].map(|part| format!("layers.{index}.{part}"))
}

fn read_layer(tensors: &SafeTensors, index: usize) -> Result<Layer> {
    let read = |name: &str| match tensors.tensor(name) {
        Ok(tensor) if tensor.dtype() == Dtype::F32 => Ok(tensor),
        Ok(tensor) => Err(Error::Option(format!("its tensor {name} is {}, not F32", tensor.dtype()))),
        Err(_) => Err(Error::Option(format!(
            "it has no tensor {name}; for weights that were trained elsewhere, use Network.from_layers"
        ))),
    };
    let [weights, bias] = tensor_names(index);
    let (weights, bias) = (read(&weights)?, read(&bias)?);
    match (weights.shape(), bias.shape()) {
        ([_, columns], [outputs]) if columns == outputs => {
            Ok(Layer { weights: floats(&weights), bias: floats(&bias) })
        }
        (weights, bias) => Err(Error::Option(format!(
            "layer {index} needs weights of the shape (inputs, outputs) and a bias of the shape (outputs), \
             not {weights:?} and {bias:?}"
        ))),
    }
}

fn floats(tensor: &TensorView) -> Vec<f32> {
    tensor.data().as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect()
}

fn unreadable(error: SafeTensorError) -> Error {
    Error::Option(match error {
        SafeTensorError::MetadataIncompleteBuffer => "it is cut off, or has bytes after its end".into(),
        SafeTensorError::HeaderTooSmall | SafeTensorError::InvalidHeaderLength => {
            "it is cut off, or is not a safetensors file".into()
        }
        SafeTensorError::HeaderTooLarge => "it is not a safetensors file".into(),
        error => format!("it is damaged, or is not a safetensors file ({error})"),
    })
}
