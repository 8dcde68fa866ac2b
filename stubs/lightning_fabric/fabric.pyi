from lightning._fabric import Fabric
