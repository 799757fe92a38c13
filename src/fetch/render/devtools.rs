//! The DevTools protocol's messages, over pipes or a WebSocket.

use async_tungstenite::{
    WebSocketStream,
    tokio::{ConnectStream, connect_async_with_config},
    tungstenite::{Message, protocol::WebSocketConfig},
};
use futures_util::StreamExt;
use serde_json::{Value, json};
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    process::{ChildStdin, ChildStdout},
};

use crate::fetch::Error;

/// Some messages hold a page's own data, so their length needs a limit.
const LONGEST_MESSAGE: usize = 128 << 20;

pub(super) struct DevTools {
    channel: Channel,
    last_id: u64,
}

enum Channel {
    /// Each message ends with a zero byte.
    Pipes {
        input: ChildStdin,
        output: BufReader<ChildStdout>,
        partial: Vec<u8>,
    },
    Socket(Box<WebSocketStream<ConnectStream>>),
}

impl DevTools {
    pub(super) fn over_pipes(input: ChildStdin, output: ChildStdout) -> Self {
        let channel = Channel::Pipes { input, output: BufReader::new(output), partial: Vec::new() };
        Self { channel, last_id: 0 }
    }

    pub(super) async fn over_socket(address: &str) -> Result<Self, Error> {
        let limit = Some(LONGEST_MESSAGE);
        let config = WebSocketConfig::default().max_message_size(limit).max_frame_size(limit);
        let connected = connect_async_with_config(address, Some(config)).await;
        let (socket, _) = connected.map_err(Error::other)?;
        Ok(Self { channel: Channel::Socket(Box::new(socket)), last_id: 0 })
    }

    /// Gives the id that the answer will carry.
    pub(super) async fn send(
        &mut self,
        session: Option<&str>,
        method: &str,
        params: Value,
    ) -> Result<u64, Error> {
        self.last_id += 1;
        let mut message = json!({ "id": self.last_id, "method": method });
        message["params"] = params;
        if let Some(session) = session {
            message["sessionId"] = session.into();
        }
        let text = message.to_string();
        let sent = match &mut self.channel {
            Channel::Pipes { input, .. } => input.write_all((text + "\0").as_bytes()).await.is_ok(),
            Channel::Socket(socket) => socket.send(Message::text(text)).await.is_ok(),
        };
        if sent { Ok(self.last_id) } else { Err(gone()) }
    }

    /// Loses nothing if it is cancelled.
    pub(super) async fn receive(&mut self) -> Result<Value, Error> {
        let bytes = match &mut self.channel {
            Channel::Pipes { output, partial, .. } => {
                let mut limited = output.take((LONGEST_MESSAGE - partial.len()) as u64);
                limited.read_until(0, partial).await.map_err(|_| gone())?;
                partial.pop_if(|last| *last == 0).ok_or_else(gone)?;
                std::mem::take(partial)
            }
            Channel::Socket(socket) => {
                socket.next().await.and_then(Result::ok).ok_or_else(gone)?.into_data().into()
            }
        };
        // A WebSocket's ping is no message, and is passed over like any event that is not ours.
        Ok(serde_json::from_slice(&bytes).unwrap_or_default())
    }
}

fn gone() -> Error {
    Error::other("the browser stopped; it will be started again for the next page")
}
