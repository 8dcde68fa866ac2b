"""Lightning, Fabric and torchmetrics, against the real libraries."""

from textwrap import dedent

import pytest
from marks import check
from real_runs import agrees

# Lightning imports torchvision, which needs help beside a torch that is built for the CPU.
pytest.importorskip("vision")

SETTING = """
import argparse
import lightning as L
from torch.utils.data import DataLoader, TensorDataset

QUIET = dict(
    max_epochs=1,
    accelerator="cpu",
    logger=False,
    enable_checkpointing=False,
    enable_progress_bar=False,
    enable_model_summary=False,
)

def loader(width=8, count=8, dtype=torch.float32):
    labels = torch.zeros(count, dtype=torch.long)
    return DataLoader(TensorDataset(torch.zeros(count, width, dtype=dtype), labels), batch_size=4)

class Net(L.LightningModule):
    def __init__(self, width=8, classes=3):
        super().__init__()
        self.save_hyperparameters()
        self.head = nn.Linear(self.hparams.width, self.hparams["classes"])

    def forward(self, x):
        return self.head(x)

    def training_step(self, batch, batch_idx):
        x, y = batch
        loss = F.cross_entropy(self(x), y)
        self.log("loss", loss)
        return loss

    def configure_optimizers(self):
        return torch.optim.SGD(self.parameters(), lr=0.1)
"""


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def runs(body):
    return agrees(SETTING + dedent(body))


def test_hyperparameters():
    runs("""
        reveal_type(Net(5, classes=7)(torch.zeros(2, 5)))
        Net(5)(torch.zeros(2, 8))  # E: shape-mismatch

        class Outer(Net):
            def __init__(self, width, **more):
                super().__init__(width * 2)

        reveal_type(torch.zeros(Outer(5, depth=2).hparams.width, Outer(5, depth=2).hparams.depth))

        class Chosen(L.LightningModule):
            def __init__(self, a, b, how):
                super().__init__()
                a += 1
                if how == "names":
                    self.save_hyperparameters("a")
                elif how == "ignore":
                    self.save_hyperparameters(ignore=["b"], logger=False)
                else:
                    self.save_hyperparameters(b)

        reveal_type(torch.zeros(Chosen(1, 5, "names").hparams.a))
        reveal_type(torch.zeros(Chosen(1, 5, "ignore").hparams.get("b", 9)))
        reveal_type(torch.zeros(Chosen(1, {"c": 4}, "given").hparams.c))
        reveal_type(torch.zeros(Chosen(1, argparse.Namespace(c=6), "given").hparams.c))
        net = Net()
        net.hparams.width = 11
        reveal_type(torch.zeros(net.hparams["width"]))
    """)


def test_fit_runs_the_steps():
    errors = runs("""
        L.Trainer(**QUIET).fit(Net(), loader())
        L.Trainer(**QUIET).fit(Net(), loader(9))  # E: shape-mismatch

        class Validated(Net):
            def validation_step(self, batch):
                self.log("each", self(batch[0]).sum(1))

        L.Trainer(**QUIET).fit(Validated(), loader())
        L.Trainer(**QUIET).fit(Validated(), loader(), loader())  # E: shape-mismatch
        L.Trainer(**QUIET, limit_val_batches=0).fit(Validated(), loader(), loader())

        class Fixed(Net):
            def forward(self, x):
                return self.head(x.view(4, 8))

        L.Trainer(**QUIET).fit(Fixed(), loader(count=9))  # E: shape-mismatch
        L.Trainer(**QUIET, fast_dev_run=True).fit(Fixed(), loader(count=9))
        L.Trainer(**QUIET, limit_train_batches=2).fit(Fixed(), loader(count=9))
        L.Trainer(**QUIET, max_steps=1).fit(Fixed(), loader(7))  # E: shape-mismatch
    """)
    assert any("Net.training_step" in note for note in errors[0].notes)


def test_data_modules_and_setup():
    runs("""
        import pytorch_lightning as pl
        from lightning.pytorch.callbacks import Callback, EarlyStopping

        class Data(L.LightningDataModule):
            def __init__(self, width):
                super().__init__()
                self.save_hyperparameters()
                self.rows = None

            def setup(self, stage):
                self.rows = loader(self.hparams.width + (stage == "test"))

            def train_dataloader(self):
                return self.rows

            test_dataloader = train_dataloader

        class Late(Net):
            def setup(self, stage):
                if stage == "fit":
                    self.head = nn.Linear(self.trainer.datamodule.hparams.width, 3)

            def test_step(self, batch, batch_idx):
                self(batch[0])

        class Widen(Callback):
            def setup(self, trainer, pl_module, stage):
                pl_module.head = nn.Linear(5, 3)

        L.Trainer(**QUIET).fit(Net(), Data(8))
        L.Trainer(**QUIET).fit(Net(), datamodule=Data(5))  # E: shape-mismatch
        L.Trainer(**QUIET, callbacks=[EarlyStopping("loss"), Widen()]).fit(Net(), Data(5))
        trainer, late = L.Trainer(**QUIET), Late()
        trainer.fit(late, Data(5))
        reveal_type(late(torch.zeros(2, 5)))
        trainer.test(late, datamodule=Data(4), verbose=False)
        trainer.test(late, datamodule=Data(5), verbose=False)  # E: shape-mismatch

        class Own(pl.LightningModule):
            def predict_dataloader(self):
                return loader()

            def predict_step(self, batch, batch_idx):
                return batch[0].view(4, 7)

        pl.Trainer(**QUIET).predict(Own())  # E: shape-mismatch
    """)


def test_hooks_that_change_batches_and_several_loaders():
    runs("""
        class Doubled(Net):
            def on_after_batch_transfer(self, batch, dataloader_idx):
                return batch[0].repeat(1, 2), batch[1]

        class InPlace(Net):
            def on_train_batch_start(self, batch, batch_idx):
                batch[0] = batch[0][:, :8]

        class Both(Net):
            def training_step(self, batch, batch_idx):
                return self(torch.cat([batch["a"][0], batch["b"][0]], 1)).sum()

            def validation_step(self, batch, batch_idx, dataloader_idx=0):
                self(batch[0] if dataloader_idx == 0 else batch[0].repeat(1, 2))

            def predict_step(self, batch):
                return self(batch[0])

        L.Trainer(**QUIET).fit(Doubled(), loader(4))
        L.Trainer(**QUIET).fit(Doubled(), loader(8))  # E: shape-mismatch
        L.Trainer(**QUIET).fit(InPlace(), loader(12))
        L.Trainer(**QUIET).fit(Both(), {"a": loader(3), "b": loader(5)}, [loader(8), loader(4)])
        L.Trainer(**QUIET).fit(Both(), {"a": loader(3), "b": loader(6)})  # E: shape-mismatch
        L.Trainer(**QUIET).validate(Both(), [loader(8), loader(8)])  # E: shape-mismatch
        reveal_type(torch.cat(L.Trainer(**QUIET).predict(Both(), loader(count=10))))
    """)


def test_precision():
    runs("""
        doubles, halves = loader(dtype=torch.float64), loader(dtype=torch.bfloat16)
        L.Trainer(**QUIET).fit(Net(), doubles)  # E: shape-dtype
        L.Trainer(**QUIET, precision="64-true").fit(Net(), doubles)
        L.Trainer(**QUIET, precision=64).fit(Net(), loader())
        L.Trainer(**QUIET, precision="bf16-true").fit(Net(), doubles)
        L.Trainer(**QUIET, precision="bf16-mixed").fit(Net(), halves)
        L.Trainer(**QUIET, precision="bf16-mixed").fit(Net(), loader(9))  # E: shape-mismatch
        reveal_type(torch.zeros(2))
    """)


def test_metrics_do_no_harm():
    runs("""
        import torchmetrics
        from torchmetrics.functional import accuracy

        class Seen(torchmetrics.Metric):
            def __init__(self):
                super().__init__()
                self.add_state("rows", default=torch.zeros(0, 3))

            def update(self, logits):
                self.rows = torch.cat([self.rows, logits])

            def compute(self):
                return self.rows.sum()

        reveal_type(Seen()(torch.zeros(2, 3)))  # R: Any

        class Measured(Net):
            def __init__(self, features):
                super().__init__()
                self.accuracy = torchmetrics.Accuracy(task="multiclass", num_classes=3)
                self.mean = torchmetrics.MeanMetric()
                self.last = nn.Linear(features, 2)

            def training_step(self, batch, batch_idx):
                logits = self(batch[0])
                self.accuracy(logits, batch[1])
                self.mean.update(logits.sum())
                self.log("a", self.accuracy)
                self.log("b", accuracy(logits, batch[1], task="multiclass", num_classes=3))
                return self.last(logits).sum()

            def on_train_epoch_end(self):
                self.log("mean", self.mean.compute())
                self.mean.reset()

        L.Trainer(**QUIET).fit(Measured(3), loader())
        L.Trainer(**QUIET).fit(Measured(4), loader())  # E: shape-mismatch
    """)


def test_fabric():
    runs("""
        fabric = L.Fabric(accelerator="cpu")
        fabric.launch()
        net = Net()
        model, optimizer = fabric.setup(net, torch.optim.SGD(net.parameters(), lr=0.1))
        for x, y in fabric.setup_dataloaders(loader()):
            fabric.backward(reveal_type(model(fabric.to_device(x))).sum())
        reveal_type(model.head.weight)
        model(torch.zeros(2, 9))  # E: shape-mismatch
        fabric.launch(lambda fabric, width: net(torch.zeros(width)), 7)  # E: shape-mismatch
        reveal_type(fabric.all_gather(torch.zeros(2)))  # R: Any

        mixed = L.Fabric(accelerator="cpu", precision="bf16-mixed").setup(Net())
        reveal_type(mixed(torch.zeros(2, 8, dtype=torch.bfloat16)))  # R: Tensor[Any, 2, 3]
        halved = L.Fabric(accelerator="cpu", precision="bf16-true")
        with halved.init_module():
            net = Net()
        reveal_type(net.head.weight)
        reveal_type(halved.setup_module(net)(torch.zeros(2, 8)))
    """)


def test_what_is_not_known_gives_no_error():
    check(
        SETTING
        + dedent("""
        import elsewhere

        L.Trainer(**elsewhere.options).fit(Net(), loader(dtype=torch.float64))
        L.Trainer(**elsewhere.options).fit(Net(), loader(9))
        L.Trainer(max_epochs=elsewhere.epochs).fit(Net(), loader(9))  # E: shape-mismatch
        L.Trainer().fit(Net(), elsewhere.data)
        L.Trainer().fit(Net(), datamodule=elsewhere.data)
        L.Trainer().fit(elsewhere.model, loader(9))
        L.Trainer(callbacks=elsewhere.callbacks).test(ckpt_path="best")
        table = L.Fabric(precision="bf16-true").setup(nn.Embedding(9, 2))
        table(torch.zeros(2, dtype=elsewhere.dtype))
        reveal_type(Net.load_from_checkpoint("last.ckpt"))  # R: Any
        reveal_type(Net().global_step)  # R: Any
        reveal_type(Net().hparams.absent)  # R: Any
        """)
    )


@pytest.mark.parametrize("devices", ["1", '"auto"'])
def test_a_batch_that_is_shared_between_the_processes(devices):
    runs(f"""
        class Data(L.LightningDataModule):
            def train_dataloader(self):
                return DataLoader(loader().dataset, 4 // self.trainer.world_size)
        L.Trainer(devices={devices}, **QUIET).fit(Net(), Data())
        L.Trainer(devices={devices}, **QUIET).fit(Net(9), Data())  # E: shape-mismatch
    """)


def test_callbacks_that_come_by_other_ways():
    runs("""
        class Widen(L.Callback):
            def on_train_start(self, trainer, model):
                model.head = nn.Linear(5, 3)
        trainer = L.Trainer(**QUIET)
        L.Trainer(**QUIET, callbacks=[eval("Widen")()]).fit(Net(), loader(5))
        L.Trainer(**QUIET, **eval("dict(callbacks=Widen())")).fit(Net(), loader(5))
        from lightning.pytorch.callbacks import LambdaCallback
        hooks = LambdaCallback(on_train_start=Widen().on_train_start)
        L.Trainer(**QUIET, callbacks=hooks).fit(Net(), loader(5))
        trainer.callbacks.append(Widen())
        trainer.fit(Net(), loader(5))
        class Own(Net):
            def configure_callbacks(self):
                return Widen()
        L.Trainer(**QUIET).fit(Own(), loader(5))
        L.Trainer(**QUIET).fit(Own(), loader(6))  # E: shape-mismatch
    """)


def test_hooks_that_run_before_and_around_a_step():
    runs("""
        class Checked(Net):
            def validation_step(self, batch, index):
                self.head = nn.Linear(batch[0].shape[1], 3)
        L.Trainer(**QUIET).fit(Checked(), loader(5), loader(5))

        class Manual(Net):
            def on_after_backward(self):
                self.head = nn.Linear(5, 3)
            def training_step(self, batch, index):
                self.manual_backward(self.head.bias.sum())
                self(batch[0])
        manual = Manual()
        manual.automatic_optimization = False
        L.Trainer(**QUIET).fit(manual, loader(5))
    """)


def test_an_epoch_that_is_cut_short():
    runs("""
        class Whole(Net):
            def training_step(self, batch, index):
                return self(batch[0].view(4, 8)).sum()
        class Skipping(Whole):
            def on_train_batch_start(self, batch, index):
                return -1 if len(batch[0]) < 4 else None
        class Stopping(Whole):
            def on_train_batch_end(self, *given):
                self.trainer.should_stop = True
        L.Trainer(**QUIET).fit(Skipping(), loader(count=10))
        L.Trainer(**QUIET).fit(Stopping(), loader(count=10))
        L.Trainer(**QUIET).fit(Whole(), loader(count=10))  # E: shape-mismatch
    """)


def test_a_stage_equals_its_name_in_any_case():
    runs("""
        from lightning.pytorch.trainer.states import TrainerFn

        class Staged(Net):
            def setup(self, stage):
                self.sure = (stage == "FIT", "fit" == stage, stage != "FIT", stage == "test")
                self.named = (stage == TrainerFn.FITTING, stage.value == "fit", stage is None)
                self.named += (stage in ("FIT", None), stage in ("test", None))
                self.unsure = (stage is TrainerFn.FITTING, {"fit": True}.get(stage, False))

        net = Staged()
        L.Trainer(**QUIET).fit(net, loader())
        reveal_type(torch.zeros([1 if verdict else 2 for verdict in net.sure + net.named]))
        unsure = torch.zeros([1 if verdict else 2 for verdict in net.unsure])
        reveal_type(unsure)  # R: Tensor[float32, Any, Any]
    """)
