"""Other ways to run a masked language model. Each maps texts to the best tokens at each piece."""

import copy
import os
import tempfile
import warnings
from pathlib import Path

import torch

from wsi_assets.substitutes.hardware import has_vnni


def sorted_batches(tokenizer, texts, size):
    order = sorted(range(len(texts)), key=lambda number: len(texts[number]))
    for first in range(0, len(order), size):
        numbers = order[first : first + size]
        yield numbers, tokenizer([texts[n] for n in numbers], padding=True, return_tensors="pt")


def plain_loop(model, tokenizer, device, dtype, size):
    """Length-sorted batches, with a softmax and the top 100 at every position."""
    model = copy.deepcopy(model).to(device, dtype)

    @torch.inference_mode()
    def run(texts):
        results = {}
        for numbers, batch in sorted_batches(tokenizer, texts, size):
            best = model(**batch.to(device)).logits.softmax(-1).topk(100).indices.cpu().numpy()
            results |= {n: (batch.encodings[row], best[row]) for row, n in enumerate(numbers)}
        return results

    return run


class AtTargets(torch.nn.Module):
    def __init__(self, model):
        super().__init__()
        self.model = copy.deepcopy(model)

    def forward(self, tokens, mask, rows):
        states = self.model.bert(tokens, attention_mask=mask).last_hidden_state
        return self.model.cls(states.flatten(0, 1)[rows])


def runtimes(model, tokenizer, is_target, bf16):
    """Yield each runtime's name and function, at its best: small batches, the head at targets."""

    def loop(scores_of):
        @torch.no_grad()
        def run(texts):
            results = {}
            for numbers, batch in sorted_batches(tokenizer, texts, 4):
                tokens, mask = batch["input_ids"], batch["attention_mask"]
                rows = is_target[tokens].flatten().nonzero()[:, 0]
                best = torch.zeros(tokens.numel(), 100, dtype=torch.long)
                best[rows] = torch.as_tensor(scores_of(tokens, mask, rows)).topk(100).indices
                best = best.unflatten(0, tokens.shape).numpy()
                results |= {n: (batch.encodings[row], best[row]) for row, n in enumerate(numbers)}
            return results

        return run

    dtype = torch.bfloat16 if bf16 else torch.float32
    with torch._inductor.config.patch(freezing=True):
        compiled = torch.compile(AtTargets(model).to(dtype).eval(), dynamic=True)
        yield f"torch.compile {'bf16' if bf16 else 'fp32'}", loop(compiled)

    os.environ["CI"] = "true"  # Or importing OpenVINO reports to its maker.
    import onnxruntime
    import openvino
    from onnxruntime.quantization import quantize_dynamic
    from onnxruntime.transformers.optimizer import optimize_model

    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        plain, fused, quantised = (str(Path(folder, f"{n}.onnx")) for n in range(3))
        names, batch = ["tokens", "mask", "rows"], tokenizer(["a b", "a"], padding=True)
        example = tuple(map(torch.tensor, (batch["input_ids"], batch["attention_mask"], [1, 2])))
        axes = {"tokens": {0: "n", 1: "length"}, "mask": {0: "n", 1: "length"}, "rows": {0: "rows"}}
        exported = AtTargets(model).eval()
        exported.model.set_attn_implementation("eager")
        torch.onnx.export(
            exported, example, plain, input_names=names, dynamic_axes=axes, dynamo=False
        )
        shape = model.config.num_attention_heads, model.config.hidden_size
        optimize_model(plain, "bert", *shape, opt_level=0).save_model_to_file(fused)
        options = {"extra_options": {"DefaultTensorType": 1}, "reduce_range": not has_vnni()}
        quantize_dynamic(fused, quantised, ["MatMul"], per_channel=True, **options)

        def fed(function):
            return loop(
                lambda *given: function({n: t.numpy() for n, t in zip(names, given, strict=True)})[
                    0
                ]
            )

        for name, path in {"fp32": fused, "int8": quantised}.items():
            session = onnxruntime.InferenceSession(path, providers=["CPUExecutionProvider"])
            yield f"ONNX Runtime {name}", fed(lambda inputs, s=session: s.run(None, inputs))
        vino = openvino.Core().compile_model(plain, "CPU")
        precision = vino.get_property("INFERENCE_PRECISION_HINT").get_type_name()
        yield f"OpenVINO {precision}", fed(vino)
